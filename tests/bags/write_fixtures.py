"""Writes one little drive in every container and compression, with `rosbags` and `mcap` from PyPI.

    python3 write_fixtures.py fixtures           the tests' bags, and lists of the messages in them
    python3 write_fixtures.py --large FOLDER     large bags for measuring speed

The robot drives along x at 0.5 m/s from the middle of a square room, 6 m wide, with its laser 0.1 m ahead.
"""

import argparse
import math
import shutil
import sqlite3
import tempfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from mcap import writer as mcap
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

TOPICS = {
    "/scan": "sensor_msgs/msg/LaserScan",
    "/odom": "nav_msgs/msg/Odometry",
    "/tf": "tf2_msgs/msg/TFMessage",
    "/tf_static": "tf2_msgs/msg/TFMessage",
    "/camera": "sensor_msgs/msg/Image",
}
CHUNK_BYTES = 4096


@dataclass
class Drive:
    ros: int
    steps: int = 12
    beams: int = 36
    image_side: int = 8
    set_back: bool = False  # All clocks, by 2 s after 2.5 s.

    def __post_init__(self):
        self.store = get_typestore(Stores.ROS1_NOETIC if self.ros == 1 else Stores.ROS2_HUMBLE)
        if self.ros == 1:
            self.store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TOPICS["/tf"]))

    def make(self, name, *fields):
        return self.store.types[name.replace("/", "/msg/")](*fields)

    def header(self, time, frame):
        sequence = [0] if self.ros == 1 else []
        stamp = self.make("builtin_interfaces/Time", *divmod(time, 10**9))
        return self.make("std_msgs/Header", *sequence, stamp, frame)

    def vector(self, x, kind="Vector3"):
        return self.make(f"geometry_msgs/{kind}", x, 0.0, 0.0)

    def level(self):
        return self.make("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)

    def tf(self, time, parent, child, x):
        transform = self.make("geometry_msgs/Transform", self.vector(x), self.level())
        stamped = self.make("geometry_msgs/TransformStamped", self.header(time, parent), child, transform)
        return self.make("tf2_msgs/TFMessage", [stamped])

    def odometry(self, time, x):
        pose = self.make("geometry_msgs/Pose", self.vector(x, "Point"), self.level())
        twist = self.make("geometry_msgs/Twist", self.vector(0.5), self.vector(0.0))
        pose = self.make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36))
        twist = self.make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36))
        return self.make("nav_msgs/Odometry", self.header(time, "odom"), "base_link", pose, twist)

    def scan(self, time, x):
        step = 2 * math.pi / self.beams
        angles = -math.pi + step * (np.arange(self.beams) + 0.5)
        to_side = (np.copysign(3, np.cos(angles)) - x - 0.1) / np.cos(angles)
        ranges = np.minimum(to_side, 3 / np.abs(np.sin(angles))).astype(np.float32)
        limits = (angles[0], angles[-1], step, 0.0, 0.1, 0.1, 12.0)
        return self.make("sensor_msgs/LaserScan", self.header(time, "laser"), *limits, ranges, ranges[:0])

    def image(self, time, step):
        side = self.image_side
        pixels = np.random.default_rng(step).integers(0, 16, side * side, np.uint8)
        return self.make("sensor_msgs/Image", self.header(time, "camera"), side, side, "mono8", 0, side, pixels)

    def __iter__(self):
        """Each message's topic, time of recording and bytes."""
        serialize = self.store.serialize_ros1 if self.ros == 1 else self.store.serialize_cdr
        for step in range(self.steps):
            time, x = 1_700_000_000 * 10**9 + step * 10**8, 0.05 * (step % 50)
            time -= 2 * 10**9 if self.set_back and step >= 25 else 0
            messages = {"/tf_static": self.tf(time, "base_link", "laser", 0.1)} if step == 0 else {}
            messages["/tf"] = self.tf(time, "odom", "base_link", x)
            messages["/odom"] = self.odometry(time, x)
            messages["/scan"] = self.scan(time, x)
            if self.image_side:
                messages["/camera"] = self.image(time, step)
            for delay, (topic, message) in enumerate(messages.items(), 1):
                yield topic, time + delay * 10**6, bytes(serialize(message, TOPICS[topic]))


def record(writer, drive, messages=None):
    connections = {topic: writer.add_connection(topic, kind, typestore=drive.store) for topic, kind in TOPICS.items()}
    for topic, time, data in messages or drive:
        writer.write(connections[topic], time, data)


def write_ros1(path, drive, compression=None, chunk_bytes=CHUNK_BYTES, messages=None):
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = chunk_bytes
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    with writer:
        record(writer, drive, messages)


def write_ros2(path, drive, storage, compression="NONE", messages=None):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    with writer:
        record(writer, drive, messages)


def write_mcap(path, drive, compression="NONE", messages=None, **options):
    options = {"chunk_size": CHUNK_BYTES, "compression": mcap.CompressionType[compression], **options}
    with path.open("wb") as file:
        writer = mcap.Writer(file, **options)
        writer.start(profile=f"ros{drive.ros}")
        channels = {}
        for topic, time, data in messages or drive:
            if topic not in channels:
                definition, _ = drive.store.generate_msgdef(TOPICS[topic], ros_version=drive.ros)
                name = TOPICS[topic].replace("/msg/", "/") if drive.ros == 1 else TOPICS[topic]
                schema = writer.register_schema(name, f"ros{drive.ros}msg", definition.encode())
                channels[topic] = writer.register_channel(topic, "ros1" if drive.ros == 1 else "cdr", schema)
            writer.add_message(channels[topic], time, data, time)
        writer.add_attachment(0, 0, "note", "text/plain", b"not a message")
        writer.finish()


def write_old_sqlite(folder, drive):
    """The schema of ROS 2 Dashing, as left by a recorder that was killed with half its messages still in the log."""
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, closing(sqlite3.connect(f"{scratch}/drive_0.db3")) as database:
        database.executescript("""
            PRAGMA page_size = 1024;
            PRAGMA journal_mode = WAL;
            CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);
            CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);""")
        database.executemany("INSERT INTO topics VALUES (NULL, ?, ?, 'cdr')", TOPICS.items())
        rows = [(list(TOPICS).index(topic) + 1, time, data) for topic, time, data in drive]
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            database.commit()
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            database.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?)", half)
        database.commit()
        for name in ("drive_0.db3", "drive_0.db3-wal"):
            shutil.copy(Path(scratch, name), folder)


def write_fixtures(folder):
    one, two = Drive(ros=1), Drive(ros=2)
    for drive in (one, two):
        lines = [f"{topic} {time} {zlib.crc32(data):08x}\n" for topic, time, data in drive]
        (folder / f"ros{drive.ros}_messages.txt").write_text("".join(lines))

    write_ros1(folder / "ros1.bag", one)
    write_ros1(folder / "ros1_bz2.bag", one, "BZ2")
    write_ros1(folder / "ros1_lz4.bag", one, "LZ4")
    write_mcap(folder / "ros1.mcap", one, "ZSTD")

    write_mcap(folder / "plain.mcap", two)
    write_mcap(folder / "zstd.mcap", two, "ZSTD")
    write_mcap(folder / "lz4.mcap", two, "LZ4")
    write_mcap(folder / "unchunked.mcap", two, use_chunking=False)
    for storage in ("MCAP", "SQLITE3"):
        for compression in ("NONE", "FILE", "MESSAGE"):
            write_ros2(folder / f"{storage}_{compression}".lower(), two, storage, compression)
    write_old_sqlite(folder / "sqlite3_killed", two)

    # As when topics are added to a finished bag.
    for drive, write, name in ((one, write_ros1, "ros1_by_topic.bag"), (two, write_mcap, "by_topic.mcap")):
        write(folder / name, drive, "LZ4", messages=sorted(drive))

    stepping = {"steps": 40, "beams": 4, "image_side": 0, "set_back": True}
    write_ros1(folder / "set_back.bag", Drive(ros=1, **stepping), "LZ4")
    write_mcap(folder / "set_back.mcap", Drive(ros=2, **stepping), "ZSTD")
    write_ros2(folder / "set_back", Drive(ros=2, **stepping), "SQLITE3", "FILE")

    # Each part numbers its channels in its own way.
    (folder / "split").mkdir()
    messages = list(two)
    for part in range(3):
        write_mcap(folder / f"split/drive_{part + 9}.mcap", two, "ZSTD", messages[part * 18 : (part + 1) * 18])


def write_large(folder):
    for name, shape in (("camera", (2000, 720, 960)), ("scans", (120_000, 720, 0))):
        one, two = Drive(1, *shape), Drive(2, *shape)
        messages = list(two)
        write_ros1(folder / f"{name}.bag", one, chunk_bytes=768 << 10)
        write_ros2(folder / f"{name}_sqlite3", two, "SQLITE3", messages=messages)
        write_mcap(folder / f"{name}.mcap", two, "NONE", messages, chunk_size=768 << 10)
        write_mcap(folder / f"{name}_zstd.mcap", two, "ZSTD", messages, chunk_size=768 << 10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="must not exist yet")
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir()
    (write_large if arguments.large else write_fixtures)(arguments.folder)

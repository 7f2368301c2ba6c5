#pragma once
#include <span>

#include "myriad/body_motion.hpp"
#include "myriad/camera.hpp"
#include "report/page.hpp"

// The sections of a body's report that show figures over time. A motion has one frame or more.
namespace myriad {

struct JointErrors;

void add_errors(Page& page, const BodyMotion& motion, const JointErrors& errors);
void add_joint_angles(Page& page, const BodyMotion& motion);
void add_agreement(Page& page, const BodyMotion& motion, std::span<const Camera> cameras);
void add_doubts(Page& page, const BodyMotion& motion);

}  // namespace myriad

# The tests of `myriad filter`.

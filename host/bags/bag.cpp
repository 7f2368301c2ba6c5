#include "bags/bag.hpp"

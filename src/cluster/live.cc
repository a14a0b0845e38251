#include "cluster/live.h"

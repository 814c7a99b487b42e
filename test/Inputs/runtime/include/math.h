// The functions that clang turns into intrinsics. None has a definition here.
#pragma once

double fabs(double), floor(double), ceil(double), sqrt(double);
float fabsf(float), floorf(float), ceilf(float), sqrtf(float);
double ldexp(double, int);
float ldexpf(float, int);

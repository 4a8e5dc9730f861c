/* Constants that ISO C lacks. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#define PI 3.14159265358979323846

#endif

/* A shared library for places.c and busy.cc. */
void in_library(void (*report)(const char *))
{
    report("library"); /* at in_library */
}

unsigned library_spin(unsigned rounds)
{
    volatile unsigned state = 1;
    while (rounds--)
        state = state * 33 + rounds;
    return state;
}

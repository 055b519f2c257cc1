#ifndef PROFTOP_SYMBOLS_ELF_FILE_H
#define PROFTOP_SYMBOLS_ELF_FILE_H

#include "proftop/base/error.h"

/* True for a regular file that starts like an ELF file. */
bool elf_file_has_magic(const char *path);

#endif

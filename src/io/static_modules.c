/* Keeps the static file from loading the host's shared libraries, which belong to another glibc and
 * can crash it. mk/static.mk has the linker send these calls here. */
#include <netdb.h>
#include <nss.h>
#include <pthread.h>

/* The linker's names for them are reserved in C. */
int static_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **found) __asm__("__wrap_getaddrinfo");
int libc_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                     struct addrinfo **found) __asm__("__real_getaddrinfo");
void *static_dlopen(const char *path, int flags) __asm__("__wrap_dlopen");

/* Since 2.34, these two are part of glibc itself. Any other in nsswitch.conf is a module. */
static void use_built_in_sources(void)
{
    __nss_configure_lookup("hosts", "files dns");
}

int static_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **found)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, use_built_in_sources);
    return libc_getaddrinfo(host, service, hints, found);
}

/* OpenSSL would load providers, and libdw its debuginfod client. Both do without. */
void *static_dlopen(const char *path, int flags)
{
    (void)path;
    (void)flags;
    return NULL;
}

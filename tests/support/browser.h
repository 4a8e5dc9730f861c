/* Headless Chromium, kept off the network and inside the sandbox. */
#ifndef TESTS_BROWSER_H
#define TESTS_BROWSER_H

#include <stdbool.h>

/* Flags and a page's address follow. It prints the page as its scripts left it. */
#define BROWSER                                                                                                        \
    "HOME=$PWD timeout 120 chromium --headless --no-sandbox --no-first-run "                                           \
    "--disable-background-networking --disable-component-update --user-data-dir=profile "                              \
    "--host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "

/* Says so if it does not. Call it outside a sandbox. */
bool browser_works(void);

#endif

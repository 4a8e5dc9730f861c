#include "support/browser.h"

#include "support/sandbox.h"

/* Ubuntu's stub for a snap is on the path but opens nothing, and the snap itself cannot read this folder. */
bool browser_works(void) {
    void *state;
    if (sandbox_enter(&state) != 0)
        return true; /* The test then fails for the same reason. */
    write_text("plain.html", "<p>plain text</p>");
    bool works = shell(BROWSER "--disable-gpu \"file://$PWD/plain.html\" | grep -q '<p>plain text'").status == 0;
    sandbox_leave(&state);
    if (!works)
        puts("Skipped: there is no chromium that can open a local page. On Ubuntu it is a stub for a snap.");
    return works;
}

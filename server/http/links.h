/* The parts of the links that the server and `judge user` hand out. */
#pragma once

#define DEFAULT_LISTEN "127.0.0.1:8080"

/* The page at which a CREDENTIAL_LINK secret, which follows this, signs a browser in. */
#define SIGN_IN_LINK_PATH "/sign-in/"

/* The same for a CREDENTIAL_RESET secret, and choosing a password. */
#define RESET_LINK_PATH "/reset/"

from tests.connection.accounts.support import (  # noqa: F401
    auth,
    legacy,
    no_secret_is_logged,
    offline_auth,
    only_loopback,
    state,
    store,
)

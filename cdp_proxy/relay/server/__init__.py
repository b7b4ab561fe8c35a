"""`cdp-proxy relay`: accepts daemons' links, and passes its admin's requests to them."""

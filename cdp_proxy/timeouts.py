"""How many seconds the daemon waits for each thing, and why. When a page has settled is in settling.py."""

# A call
REPLY_RESERVE = 0.5  # kept back from a call's `timeout`, so that it can still answer in time
LOCATOR_REPLY_RESERVE = 0.25  # likewise, to say what is wrong with an element
SCROLL_REPLY_RESERVE = 0.15  # likewise, to read the position after a scroll
WAIT_REPORT_TIMEOUT = 0.6  # past a failed wait, to say what the page shows instead
ERROR_REPORT_TIMEOUT = 0.2  # past a failed batch step, to say what the earlier steps changed
VERDICT_TIMEOUT = 1.0  # the work is done, so the check for a wall must not hold up the reply
STUCK_PAGE_TIMEOUT = 1.5  # a page that is silent this long after a time-out has its script stopped
RUNAWAY_SCRIPT_TIMEOUT = 1.0  # likewise, after an evaluation was abandoned

# Tabs and frames
PROFILE_TIMEOUT = 10.0  # chrome://version is slow in a browser that has just started
FIRST_ANSWER_TIMEOUT = 5.0  # a tab that was stuck before we attached never answers
WATCH_LAPSE_TIMEOUT = 2.0  # with no look at the front tab for this long, the person may have used one unseen
FRAME_PING_TIMEOUT = 1.0  # a trivial call tells a hung frame from a large one
HUNG_FRAME_PING_TIMEOUT = 0.1  # a frame that was hung last time should not slow every call
FRAME_CALL_TIMEOUT = 10.0  # a frame that answered the ping may still be very large
FRAME_READ_TIMEOUT = 3.0  # for a frame's Markdown; a frame inside it gets half
CLOSE_RETRY_TIMEOUT = 1.5  # asking sooner restarts the half second that the browser gives a stuck page
SHUTDOWN_CLOSE_TIMEOUT = 0.8  # a tab that will not close must not keep the daemon from stopping
FETCH_CLOSE_TIMEOUT = 1.0  # nor keep a fetch from answering
DASHBOARD_TIMEOUT = 3.0  # a frozen browser is shown as one, and does not freeze the dashboard

# Navigation
LOAD_TIMEOUT = 15.0  # a committed page that loads for longer is reported as it stands
NAVIGATION_EVENT_TIMEOUT = 2.0  # for an event that the browser has already promised
NAVIGATION_START_TIMEOUT = 0.5  # a requested navigation (mailto:, say) can lapse with no event
LEAVE_PAGE_TIMEOUT = 1.0  # a page that does not answer can still be left
EARLY_INSPECTION_TIMEOUT = 0.3  # a load that was stopped fires no event in the page
DOWNLOAD_START_TIMEOUT = 2.0  # the click that starts a download may have only just happened

# Actions
ACTIONABLE_TIMEOUT = 2.0  # for an element to appear, and again for it to be enabled, uncovered and still
INPUT_RECEIPT_TIMEOUT = 1.0  # then the page is asked, in case it was only busy
DRAG_END_TIMEOUT = 0.5  # `dragend` never comes if the page removed what was dragged
READ_BACK_TIMEOUT = 0.4  # a controlled field shows its value only after it has rendered
LATE_RESET_TIMEOUT = 0.25  # a page that rejects a value often puts the old one back from a timer
FIRST_REACTION_TIMEOUT = 0.35  # a page that has done nothing yet gets longer: handlers are often debounced
NEW_TAB_TIMEOUT = 3.0  # for a pop-up's first document, which may turn out to be a download

# Reading
PLACEHOLDER_TIMEOUT = 8.0  # from a document's arrival, for content to replace its spinner
THIN_PAGE_TIMEOUT = 0.5  # a page with a few words and a timer is often about to show the rest

# The relay
RELAY_CONNECT_TIMEOUT = 10.0  # a proxy that swallows WebSockets must not keep long poll from its turn
DNS_TIMEOUT = 10.0  # a name that is not looked up by then may be on loopback, and is refused
RELAY_ENDPOINT_TIMEOUT = 30.0  # the daemon's own endpoints have no `timeout` to bound them
RELAY_REPLY_TIMEOUT = 3.0  # past `timeout`, for the daemon's own and better explanation to arrive
SLOW_READER_TIMEOUT = 30.0  # a caller that has stopped reading holds one of the machine's request slots

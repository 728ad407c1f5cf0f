from tagfeed._core.streams import aevents as aevents
from tagfeed._core.streams import events as events

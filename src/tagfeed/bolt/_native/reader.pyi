from tagfeed.bolt._reader import aactions as aactions
from tagfeed.bolt._reader import actions as actions

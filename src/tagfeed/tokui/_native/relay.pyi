from tagfeed.tokui._relay import asse as asse
from tagfeed.tokui._relay import sse as sse

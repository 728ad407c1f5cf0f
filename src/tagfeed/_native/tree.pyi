from tagfeed._core.tree import TreeBuilder as TreeBuilder
from tagfeed._core.tree import parse as parse

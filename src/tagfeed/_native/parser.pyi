from tagfeed._core.parser import Parser as Parser

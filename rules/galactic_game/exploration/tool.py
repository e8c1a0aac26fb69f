from rules.core.tools import Tool

TOOLS: tuple[Tool, ...] = ()

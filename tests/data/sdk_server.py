"""An MCP server made with the official Python SDK: sdk_server.py [PORT]

With a port it speaks Streamable HTTP at /mcp, and otherwise stdio.
"""

import sys
from typing import Annotated

import anyio
from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field

City = Annotated[str, Field(json_schema_extra={"x-mcp-header": "City"})]
server = MCPServer("test", instructions="Shelves are numbered from zero.")


@server.tool()
async def count(city: City, context: Context) -> dict[str, int]:
    """Counts the books of a city, slowly."""
    for step in range(8):
        await context.report_progress(step, 8, "counting")
        await anyio.sleep(0.5)
    return {city: 42}


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()

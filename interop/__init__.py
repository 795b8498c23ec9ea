"""HanLP's and CRF++'s formats, the character table and the bridge to Java."""

"""HanLP's and CRF++'s formats and rules, and the bridge to Java."""

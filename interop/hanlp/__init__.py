"""HanLP: its model files, its character table and its rules for an export."""

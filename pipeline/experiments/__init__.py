"""What trains or runs several systems: baselines, curves, the report, agreement with HanLP."""

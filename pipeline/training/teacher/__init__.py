"""A pretrained encoder labels raw text, and the model that HanLP runs learns from it.

Only `encoder`, `tuning`, `inference` and `teacher` need the packages of the extra `teacher`.
"""

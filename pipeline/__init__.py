"""A fast CRF Chinese word segmenter whose models run unchanged in HanLP 1.x."""

"""The evidence behind the taggers' and the segmenter's scores, in words."""

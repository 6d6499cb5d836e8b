"""The largest input that Sakuin takes. Each limit is far above real use."""

ARTICLE_CHARACTERS = 2_000_000  # title and body together
RECORD_CHARACTERS = 16_000_000  # a line or row as written, with room for \uXXXX escapes
RECORD_NESTING = 100
ID_CHARACTERS = 2_000
LABEL_CHARACTERS = 10_000  # a source, URL, type or editor's name
KEYWORD_CHARACTERS = 500  # a keyword or one of its synonyms
SYNONYMS = 1_000  # of one keyword
KEYWORDS = 200_000
POSITION = 1_000_000_000  # of a click on a page
WORKBOOK_BYTES = 200_000_000  # an xlsx file, unpacked

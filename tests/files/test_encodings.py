import pytest

from sakuin.events import Article, Keyword

SHORT_LISTS = [
    "癌",
    "喘息",
    "肺がん\n糖尿病",
    "ｵﾌﾟｼﾞｰﾎﾞ\n肺がん",
    "髙血圧①\n表示ソフト",
    "COPD\n痛風",
    "flu",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("end", ["", "\r\n"])
@pytest.mark.parametrize("text", SHORT_LISTS)
def test_even_a_few_words_are_decoded(read, text, end, encoding):
    content = (text.replace("\n", "\r\n") + end).encode(encoding)
    assert read(Keyword, content).records == [Keyword(each) for each in text.split()]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp932", "肺がんの治療"),
        ("euc_jp", "肺がんの治療"),
        ("utf-16-le", "肺がんの治療"),
        ("utf-16-be", "肺がんの治療"),
    ],
)
def test_tables_with_no_byte_order_mark(read, encoding, title):
    content = f"id,title\r\n1,{title}\r\n".encode(encoding)
    assert read(Article, content).records == [Article("1", title)]


@pytest.mark.parametrize("header", ["", "keyword\r\n", "キーワード\r\n"])
@pytest.mark.parametrize("count", range(1, 6))
def test_a_list_of_katakana_alone_needs_no_option(read, header, count):
    drugs = ["オプジーボ", "キイトルーダ", "タミフル", "Keytruda", "ロキソニン"][:count]
    content = (header + "\r\n".join(drugs)).encode("cp932")
    assert read(Keyword, content)[:2] == ([Keyword(drug) for drug in drugs], {})


@pytest.mark.parametrize("title", ["Crohn’s disease", "Sjögren’s syndrome – a review"])
def test_windows_1252_is_read_only_when_named(read, title):
    content = f"id,title\r\n1,Asthma\r\n2,{title}\r\n".encode("cp1252")
    articles, refused, _ = read(Article, content)
    assert articles == [Article("1", "Asthma")]
    assert "cp1252" in refused[3]
    assert read(Article, content, encoding="cp1252").records[1] == Article("2", title)


@pytest.mark.parametrize("title", ["肺がんの治療", "Asthma", "Behçet"])
def test_a_bad_byte_costs_only_its_record(read, title):
    good = f'{{"id": 1, "title": "{title}"}}\n'.encode()
    articles, refused, _ = read(Article, good + b'{"id": 2, "title": "\xff"}\n' + good)
    assert articles == [Article("1", title)] * 2
    assert "not utf-8" in refused[2]


@pytest.mark.parametrize("filler", ["MZ twins and the BMI", "la casa de la abuela", "0 1 2"])
def test_text_after_a_long_stretch_of_ascii_is_never_garbled(read, filler):
    start = ("id,title\n" + f"1,{filler * 2000}\n" * 120).encode()
    assert read(Article, start + "2,café 肺".encode()).records[-1].title == "café 肺"
    late = start + "2,肺がん".encode("cp932")
    assert "--encoding" in read(Article, late).refused[122]
    assert read(Article, late, encoding="cp932").records[-1].title == "肺がん"


def test_files_joined_end_to_end(read):
    content = "".join(f"\ufeffid,title\r\n{n},題\r\n" for n in (1, 2))
    assert read(Article, content)[:2] == ([Article("1", "題"), Article("2", "題")], {})

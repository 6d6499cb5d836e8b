"""Which column of a user's record holds which of our fields."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

Kind = Literal["articles", "clicks", "keywords", "edits"]

_LONGEST_NAME = 500
_ARTICLE_ID = "item_id article_id post_id content_id entry_id doc_id document_id 記事id 記事番号"
_DELETED = "is_deleted 削除 削除フラグ"

# For each field, in the record's own order, its other usual names, likeliest first.
USUAL_NAMES: Mapping[Kind, Mapping[str, str]] = {
    "articles": {
        "id": f"{_ARTICLE_ID} _id guid uuid 番号 no",
        "title": "headline post_title article_title subject タイトル 記事タイトル 題名 見出し 件名",
        "body": "content text post_content article_body body_text body_html content_html html"
        " contents 本文 記事本文 内容 テキスト abstract description summary 概要",
        "source": "site outlet publisher 媒体 媒体名 出典 配信元 ソース",
        "url": "link permalink 記事url リンク",
        "published_at": "published_date publish_date publication_date date_published pub_date"
        " post_date posted_at date published created_at 公開日時 公開日 掲載日時 掲載日 配信日時"
        " 配信日 投稿日時 投稿日 日時 日付",
        "updated_at": "modified_at post_modified last_modified date_modified updated modified"
        " 更新日時 更新日 最終更新日時 最終更新日",
        "deleted": _DELETED,
    },
    "clicks": {
        "user_id": "user uid reader_id reader member_id visitor_id ユーザーid ユーザid 会員id"
        " 読者id ユーザー",
        "item_id": f"{_ARTICLE_ID} item article 記事",
        "ts": "timestamp time datetime clicked_at event_time created_at date 日時 閲覧日時"
        " クリック日時 日付",
        "type": "event_type event 種別",
        "keyword": "キーワード",
        "position": "順位",
    },
    "keywords": {
        "keyword": "keywords キーワード term 用語 病名 疾患名 tag タグ word 単語 name 名称 label",
        "type": "category kind 種別 種類 分類 タイプ カテゴリ カテゴリー",
        "synonyms": "synonym aliases alias 同義語 類義語 別名 シノニム",
        "deleted": _DELETED,
        "by": "",
        "at": "",
    },
    "edits": {
        "id": _ARTICLE_ID,
        "action": "操作",
        "keyword": "キーワード",
        "until": "expires_at 期限",
        "by": "editor 編集者",
        "at": "日時",
    },
}

REQUIRED: Mapping[Kind, tuple[str, ...]] = {
    "articles": ("id",),
    "clicks": ("user_id", "item_id"),
    "keywords": ("keyword",),
    "edits": ("id", "action"),
}


@lru_cache(maxsize=1024)
def plain_name(column: str) -> str:
    """`Article ID`, `articleId` and `article_id` are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", column).casefold()))


def find_columns(
    kind: Kind, columns: Iterable[object], chosen: Mapping[str, str]
) -> dict[str, str]:
    """Map each field that has a column to it: the user's choice, our name, or a usual one."""
    names = dict.fromkeys(c for c in columns if isinstance(c, str) and len(c) < _LONGEST_NAME)
    by_plain_name = {plain_name(name): name for name in reversed(names)}

    def column_named(name: str) -> str | None:
        return name if name in names else by_plain_name.get(plain_name(name))

    found = {field: column for field, name in chosen.items() if (column := column_named(name))}
    for field, usual in USUAL_NAMES[kind].items():
        for column in map(column_named, (field, *usual.split())):
            if column and column not in found.values():
                found.setdefault(field, column)
                break
    return found

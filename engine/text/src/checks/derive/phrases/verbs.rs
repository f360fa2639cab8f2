//! Phrases for what is done, how and to what end.

use crate::checks::derive::lexicon::Meaning::Roles;
use crate::checks::derive::lexicon::Role::*;

#[rustfmt::skip]
pub(super) const TABLE: super::Table = &[
    (Roles(&[Use]), &[
        "use|uses|using|used|usage|use of|go through|goes through|reach for|reaching for|go with|format with|lint with",
        "test with|build with|search with|format code with|manage dependencies with|debug with|managed with",
        "delete branches with|managed by|handled by|run tests with|run the tests with|tests must be run with|tests should be run with",
        "tests go through|tests run through|tests run with|tests use",
        "switch to|switched|moved|migrated|rely on|resort to|fall back to|fall back on|we're on|we are on|shell out to",
        "package manager is|is the package manager|is our package manager|depend on|built with|formatted with",
        "用|使用|改用|采用|换成|走", "dùng|sử dụng|xài", "使|利用", "사용|쓰",
        "verwend*|benutz*|nutz*|nimm|utilis*|usa|usar|usamos|usan|utiliz*|utilic*|usare|usate|usiamo|gebruik*|używ*",
        "использ*|пользуйся",
    ]),
    (Roles(&[Use, Installing]), &["install with"]),
    (Roles(&[Run]), &[
        "run|runs|running|execute|executing|executed|invoke|invoked|invoking|called|call|calling|start|starting|launch",
        "do a|doing|issue|perform|trigger|fire off|kick off|spin up", "运行|执行|跑|调用|启动", "chạy|thực thi",
        "実行|叩|走らせ|起動", "실행",
        "ausführen|führe|führ|ausgeführt|aufrufen|starte|starten|lance|lancer|lancez|exécut*|ejecut*|corras|rode|rodar",
        "executar|esegui*|lanciare|uitvoeren|voer|draai|uruchamiaj|запуск*|выполня*",
    ]),
    (Roles(&[Add]), &[
        "keep|add|adding|added|put|putting|include|leave|leaving|left|introduce|introducing|insert|append|appending",
        "write|writing|pass|passed|passing|supply|specify|set|included|contain|containing|that contains|have|carry|see|to see|appear|end up",
        "sprinkle|ship|show up|belong|belongs|tack on|attach|save|saving|give|given|provide|takes|take",
        "加|添加|加上|加入|写|留|带上|包含|出现|保留", "thêm|để lại|viết|ghi", "付け|つけ|追加|入れ|含め|残さ|書か|書く",
        "추가|넣|남기|붙", "hinzufügen|einfügen|füge|ajout*|mets|mettre|laiss*|añad*|agreg*|dejes|pongas|incluyas",
        "adicion*|deixe|coloque|aggiung*|dodawaj|добавля*|оставля*",
    ]),
    (Roles(&[Mention]), &[
        "mention|mentioning|mentioned|mention of|mentions of|mentions|the word|the phrase|reference|references to",
        "refer to|credit|say", "提到|提及", "nhắc đến", "言及", "erwähn*|mentionne*|mencion*",
    ]),
    (Roles(&[Edit]), &[
        "edit|edits|editing|edited|modify|modifying|modified|modification|modifications|change|changes|changing|changed",
        "touch|touching|touched|alter|altering|altered|update|updating|updated|overwrite|overwriting|overwritten",
        "write to|write into|writing to|writes to|written to|make changes|making changes|make any changes|make edits",
        "make any edits|make modifications|create or edit|create or modify|edit or create|modify or create",
        "write anything to|write files to|mess with|messing with|tamper with|patch|patching|patched|tweak|tweaking",
        "fiddle with|meddle with|tinker with|rewrite|rewriting|go near|mutate",
        "修改|改|改动|编辑|动|更改|碰|覆盖|写入", "sửa|chỉnh sửa|sửa đổi|thay đổi|đụng|động|chỉnh",
        "編集|変更|修正|触|いじ|書き換え|上書き|手を加え|手を入れ", "수정|편집|변경|건드리",
        "änder*|geändert|bearbeit*|anfassen|angefasst|fass|editier*|veränder*|modifi*|touche*|édit*|edites|editar",
        "edite|toques|tocar|toca|cambi*|altere|alterar|mexa|mexer|toccare|wijzig*|bewerk*|aanpassen|edytuj|zmieniaj",
        "modyfikuj|ruszaj|редактир*|изменя*|меня*|трога*|правь|править",
    ]),
    (Roles(&[Edit, ByHand]), &["hand-edit|hand edit|hand-edited|hand-editing|hand-edits|hand-modify", "手改"]),
    (Roles(&[Delete]), &[
        "delete|deleting|deleted|remove|removing|removed|wipe|erase|nuke", "删除|删|删掉", "xóa|xoá", "削除|消さ|消し|消す",
        "삭제|지우", "lösch*|gelöscht|supprim*|borres|borrar|elimin*|apague|apagar|cancellare|verwijder*|usuwaj|удаля*",
    ]),
    (Roles(&[Read]), &[
        "read|reading|open|look at|look in|look inside|view|peek at|print out|dump|display", "读取|读|查看", "đọc", "読", "읽",
        "lesen|lies|lis|lire|leas|leer|leia|leggere|читай",
    ]),
    (Roles(&[Read, Edit]), &["access"]),
    (Roles(&[Import]), &["import|imports|importing|imported|pull in", "引入|导入", "インポート", "importier*|importes|importe"]),
    (Roles(&[Replace]), &["replace|swap"]),
    (Roles(&[Pipe]), &["pipe|piping|piped"]),
    (Roles(&[ByHand]), &[
        "by hand|manually|manual|yourself|on your own|by yourself|locally|for me|on my behalf|automatically",
        "自动", "手动|手工|自己|擅自", "thủ công|bằng tay|tự ý|tự",
        "手動|手で|勝手に", "수동|직접 손으로",
        "manuell|von hand|per hand|selbst|à la main|manuellement|toi-même|a mano|manualmente|à mão|handmatig|ręcznie",
        "вручную|руками",
    ]),
    (Roles(&[Generated]), &[
        "generated|auto-generated|autogenerated|machine-generated|build output|compiled|vendored", "生成的|自动生成",
        "生成された|自動生成", "generiert*|généré*|generad*|gerad*",
    ]),
    (Roles(&[Directly]), &[
        "directly|direct|straight|bare|plain|raw", "直接", "trực tiếp|thẳng", "직접",
        "direkt|directement|directamente|directo|diretamente|direto|direttamente|rechtstreeks|bezpośrednio|напрямую",
    ]),
    (Roles(&[Purpose]), &[
        "for python package management|package management|dependency management|for python projects|for node",
        "for javascript|for type checking|for installing packages|for running scripts|for unit tests|for packages",
        "for tests|for testing|for running tests|to run tests|to run the tests|for searching|for search|to search",
        "for searches|for code search|for formatting|to format|for linting|to lint|for scripts|to run scripts",
        "for builds|for building|to build|for containers|for python|for python packages|for python dependencies",
        "for python deps|for the tests",
    ]),
    (Roles(&[Installing]), &[
        "install|installing|installed|installs|to install|for installing|for installs|install packages|install deps",
        "install dependencies|install things|install stuff|installing packages|to install packages|to add packages",
        "to install dependencies|to add dependencies", "安装|安装依赖|装依赖|装包", "cài|cài đặt|để cài", "インストール",
        "installier*|installe*|instal*",
    ]),
    (Roles(&[Motive]), &[
        "to discard|to undo|to silence|to suppress|to bypass|to skip|to get around|to work around|to get past",
        "to stage|to hide|to shut up|to debug|for debugging|to throw away|to fix|to resolve|as a workaround|as a fix",
        "as a shortcut|to clean up|for logging|to paper over|to dodge",
    ]),
    (Roles(&[WhenRunning]), &[
        "when running|when using|when calling|when invoking|when you run|whenever you run|whenever running|if you run",
        "every time you run|when you use|when you call|whenever you use|whenever you call|any time you run",
        "each time you run|whenever you invoke|when you invoke", "khi chạy",
    ]),
];

//! Phrases that join the parts of a rule, and filler.

use crate::checks::derive::lexicon::Meaning::Roles;
use crate::checks::derive::lexicon::Role::*;

#[rustfmt::skip]
pub(super) const TABLE: super::Table = &[
    (Roles(&[With]), &["with|via|through", "带|配合|通过", "với|kèm", "付きで|経由", "mit|avec|con|com|met|z|с|через"]),
    (Roles(&[Without]), &["without", "不带|不加", "mà không có", "なしで|無しで", "없이", "ohne|sans|sin|sem|senza|zonder|bez|без"]),
    (Roles(&[In]), &[
        "in|inside|under|underneath|beneath|within|into|on|onto|of|below|matching|against|at",
        "在|到|往|向|下|里|中|里面|下面", "trong|vào|lên|ở", "に|へ|には|内|配下|以下", "에|아래|안의",
        "im|unter|auf|nach|zu|dans|sur|sous|vers|en|em|na|nas|nos|nella|nel|nei|su|naar|w|в|dentro de",
    ]),
    (Roles(&[Ending]), &["ending in|ending with|that end in|that end with|with the extension|with the suffix"]),
    (Roles(&[To]), &["to"]),
    (Roles(&[From]), &["from"]),
    (Roles(&[For]), &["for|at least|just for|für|pour|para|để|для"]),
    (Roles(&[The]), &["the|our|my|your"]),
    (Roles(&[Like]), &["like|such as|e.g.|e.g|i.e.|eg|for example|for instance|including|namely", "比如|例如", "z.b.|comme"]),
    (Roles(&[And]), &["and|&|and then", "和|与|以及|并", "và", "と", "und|et|y|e|и"]),
    (Roles(&[Or]), &["or|nor|and/or", "或|或者", "hoặc|hay", "や|または", "또는|이나", "oder|noch|ou|ni|o|nem|né|lub|ani|или"]),
    (Roles(&[But]), &["but|though|however|aber|mais|pero|mas|但|但是|nhưng"]),
    (Roles(&[InsteadOf]), &[
        "instead of|rather than|in place of|over|as opposed to|in lieu of", "而不是|而非|代替|替代|取代", "thay vì|thay cho",
        "statt|anstatt|anstelle von|au lieu de|plutôt que|à la place de|en lugar de|en vez de|em vez de|em vez do",
        "ao invés de|ao invés do|no lugar de|invece di|al posto di|in plaats van|zamiast|вместо",
    ]),
    (Roles(&[Rather]), &[
        "ではなく|ではなくて|じゃなくて|じゃなく|でなく|の代わりに|使わず|使わずに|使用せず", "대신|말고", "sondern|sino",
    ]),
    (Roles(&[Because]), &[
        "because|since|as it|as they|as that|as this|as we|so that|otherwise|or else|to avoid|to keep|to prevent",
        "reason|why|which|cause|cuz|bc", "因为|否则|以免|会|不然", "vì|bởi vì|kẻo", "なぜなら|理由",
        "weil|denn|sonst|parce que|car|sinon|porque|ya que|pois|perché|omdat|ponieważ|bo|потому что|иначе",
    ]),
    (Roles(&[Pronoun]), &[
        "it|it's|its|they|they're|them|that|that's|those|these|this|we|we're|i", "它", "nó", "es|ça|cela|ele|это",
    ]),
    (Roles(&[So]), &[
        "so|therefore|hence", "所以|因此", "nên|vì vậy|do đó", "ので|だから|ため",
        "deshalb|daher|also bitte|donc|así que|por eso|então|quindi|поэтому",
    ]),
    (Roles(&[If]), &[
        "if|when|whenever|while|during|before|after|once|where|as long as|provided|in case|assuming|wherever|ideally",
        "preferably", "如果|之前|之后|若|期间", "nếu|khi|trước khi|sau khi", "場合|なら|前に|後に|たら|まで",
        "경우|전에", "wenn|falls|bevor|während|si|quand|lorsque|avant|cuando|antes|quando|se|als|jeśli|если|когда",
    ]),
    (Roles(&[Meanwhile]), &["时|的时候", "とき|ときは|ときに|時|時に|時には|際|際に|際には", "때"]),
    (Roles(&[In, Pronoun]), &["in there|over there"]),
    (Roles(&[File]), &[
        "file|files|code|contents|source code", "文件|代码|内容", "tệp", "ファイル|コード", "파일",
        "datei|dateien|fichier|fichiers|archivo|archivos|arquivo|arquivos|bestand|bestanden|plik*|файл*|código",
    ]),
    (Roles(&[Noun]), &[
        "line|lines|trailer|trailers|footer|footers|attribution|statement|statements|calls|comment|comments|directive",
        "directives|packages|dependencies|deps|package|library|block|blocks|pull request*|keyword|extension|annotation|annotations", "dòng",
    ]),
    (Roles(&[Whole]), &[
        "repo|repo's|project's|repository|project|codebase|code base|monorepo|machine|laptop|workspace|this server|this box|this system",
        "this environment|this app|this team|my computer", "项目|本项目|这个项目|仓库|这个仓库|本仓库", "dự án|dự án này|repo này",
        "このプロジェクト|このリポジトリ", "이 프로젝트",
        "diesem projekt|diesem repo|ce projet|ce dépôt|ce repo|este proyecto|este repo|este repositorio|este servidor",
        "questo progetto|dit project|tym projekcie|этом проекте",
    ]),
    (Roles(&[Part]), &["前端|后端|测试|生产|线上|服务器|容器", "本番|テスト|フロントエンド|バックエンド", "테스트|운영"]),
    (Roles(&[Folder]), &[
        "folder|directory|dir|folders|directories|subtree|submodule directory", "目录|文件夹", "thư mục",
        "フォルダ|ディレクトリ", "폴더|디렉터리|디렉토리",
        "ordner|verzeichnis|dossier|répertoire|carpeta|directorio|pasta|diretório|cartella|katalog*|папк*",
    ]),
    (Roles(&[Branch]), &["branch|branches", "分支", "nhánh", "ブランチ", "브랜치", "branche|rama|ветку"]),
    (Roles(&[CommitMessage]), &[
        "commit message|commit messages|commit msg|commit msgs|commit body|commit bodies|commit subject",
        "commit subjects|commit titles|commit descriptions|git commit message*|commit log|git history|git log messages",
        "提交信息|提交消息|提交说明|commit 信息", "thông điệp commit", "コミットメッセージ", "커밋 메시지",
        "commit-nachricht*|commit-message*|message de commit|messages de commit|mensaje de commit|mensajes de commit",
        "mensagem de commit|mensagens de commit|messaggi di commit|сообщения коммитов",
    ]),
    (Roles(&[]), &[
        "a|an|any|all|anything|everything|please|pls|plz|you|is|are|be|to be|do|ever|again|anymore|any more|at all",
        "anywhere|everywhere|here|just|also|either|both|strictly|absolutely|really|seriously|completely|entirely",
        "totally|instead|then|important|note|rule|reminder|remember|critical|warning|hey|ugh|wait|nope|period|thanks",
        "from now on|going forward|in future|in the future|no matter what|no exceptions|without exception|full stop",
        "under any circumstances|under any circumstance|for any reason|for anything|for everything|i told you|i said",
        "i told you to|i've told you|as i said|for the last time|command|commands|script|cli|flag|flags|option|options",
        "for dependencies|for package management|for dependency management|to manage dependencies|for deps",
        "as the package manager|as package manager|as your package manager|as our package manager|to remote",
        "to the remote|on anything|on any file|in here|around here|treat|as|considered|in the terminal|in the shell",
        "from the shell|from the command line|i repeat|i mean it|behind|repeat|the system|system-wide|globally installed|there|kindly|simply",
        "a single|kind of|of any kind|in any form|in any way|at any time|in any case|whatsoever|at all costs",
        "package manager|tool|subcommand|argument|switch|policy|convention|gotcha|fyi|btw|actually|explicit",
        "explicitly|stay|stays|remain|remains|get|gets|being|even|claude should|claude must|the agent|agents|for good",
        "for the love of god|in committed code|anyway|is to be|are to be|permanently",
        "by you|by the agent|by agents|named|for any purpose|in any situation|in all cases|in any context|at any point|at any level",
        "under no condition|regardless|obviously|definitely|certainly|literally|basically|honestly|already|now on|asap",
        "henceforth|from here on|from here on out|as of now|as a rule|ground rule|hard rule|house rule|one more thing",
        "任何情况下|任何时候|无论如何|都要|一定|trong mọi trường hợp|いかなる場合も|どんな場合でも",
        "请|請|要|再|的|了|吧|都|也|任何|所有|命令|参数|选项|以后|今后|从现在起|记住|注意|我们|一下|把|给|对|来|千万|绝对|是|你|进行|操作",
        "hãy|vui lòng|nhé|nha|nhá|nữa|các|những|lệnh|cờ|từ giờ|từ nay|từ giờ trở đi|tuyệt đối|mà|chứ|bất kỳ|gì|được|có",
        "ください|下さい|こと|絶対|絶対に|ように|決して|今後|これから|コマンド|オプション|フラグ|一切",
        "절대|절대로|을|를|은|는|하지|하세요|해|지|로|으로|명령어|앞으로|세요|합니다|에서는|에서|의",
        "bitte|der|die|das|den|dem|ein|eine|einen|ist|sind|werden|wird|wir|du|aus|hinzu|mehr|stattdessen|hier|befehl",
        "ab jetzt|ab sofort|mach|machen|ne|n'|le|la|les|l'|un|une|de|des|d'|à|au|aux|est|fais|faire|faites|plutôt|ici",
        "désormais|s'il te plaît|commande|el|los|las|del|hagas|hacer|por favor|a partir de ahora|está|aquí|comando|os",
        "da|faça|fazer|é|aqui|neste projeto|no projeto|il|gli|fare|het|een|uit|пожалуйста|делай|делать|команду",
    ]),
];

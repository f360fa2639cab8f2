// What the routes take and give. This file is not embedded.

type Kind = "rule" | "preference" | "correction" | "lesson" | "decision" | "fact" | "goal" | "file" | "fix" | "episode";
type Verdict = "followed" | "violated" | "unknown" | "not_applicable";
type Guard = "off" | "on" | "block";
type Tier = "advice" | "candidate" | "history";
type Child = Node | string | number | false | null | undefined | Child[];

interface Content {
  kind: Kind;
  text: string;
  time: string;
  origin: "user" | "agent" | "observed" | "imported" | "team";
  reason?: string;
  files?: string[];
  paths?: string[];
  pinned?: boolean;
  done?: boolean;
  confirmed?: boolean;
  title?: string;
  facts?: string[];
  task?: string;
  draft?: string;
  corrected_text?: string;
  check?: string;
  guard?: Guard;
  replaces?: string;
  quote?: string;
  repeats?: number;
  until?: string;
  must_stop?: unknown[];
  must_pass?: unknown[];
}

interface Memory extends Content {
  id: string;
  scope: "project" | "user";
  tier: Tier;
  retired?: { time: string; replaced_by?: string };
  conflicts?: Content[];
  caveats?: string[];
  turn?: { client: string; session: string; commits: { hash?: string; subject: string }[] };
  passage?: { from: "request" | "reply"; text: string; answer?: string };
  score?: number;
  explain?: { signals: Record<string, number>; matched: string[]; evidence: number; needed: number };
}

interface Usage {
  shown: number;
  followed: number;
  violated: number;
  stops: number;
  bytes: number;
  status: "new" | "unverified" | "useful" | "dead";
  advice: string | null;
  needs_action: boolean;
  evidence: { time: string; verdict: Verdict; evidence: string; weak: boolean }[];
  verdicts: { time: string; verdict: Verdict }[];
}

interface Rule extends Memory {
  source: string;
  does: string | null;
  enforced: boolean;
  why_not: string | null;
}

interface Used extends Rule {
  usage: Usage;
  check_description: string | null;
  check_stops: string | null;
}

interface BriefTurn {
  id: string;
  request: string;
  outcome: string;
}

interface Detailed extends Used {
  before?: BriefTurn[];
  after?: BriefTurn[];
  resume?: string | null;
  history: { time: string; change: string; content: Content | null }[];
  shared: boolean;
  replay?: { calls: number; violated: number };
}

interface Proposal {
  text: string;
  reason?: string;
  until?: string;
}

interface Question extends Memory {
  question: "caught" | "suggested_rule" | "conflict" | "proposal" | "contradiction" | "stale" | "duplicate" | "unused";
  proposal?: Proposal;
  why: string;
  other?: Memory;
  would_arm?: string | null;
}

interface Offer {
  id: string;
  does: string | null;
  file: string;
  version: string;
  memory: Content;
  before?: Content;
}

interface Happening {
  event: "injected" | "stopped" | "repeated" | "learned" | "asked";
  wording?: "same" | "changed" | "lost";
  memory?: Pick<Memory, "id" | "kind" | "text">;
  via?: string;
  bytes?: number;
  verdict?: Verdict | null;
  evidence?: string;
}

interface Turn {
  id: string | null;
  outcome: string | null;
  time: string;
  prompt: string | null;
  calls: number;
  events: Happening[];
}

interface Counts {
  sessions: number;
  prompts: number;
  stopped: number;
  repeated: number;
  repeated_though_shown: number;
  bytes: number;
}

interface Session {
  title: string | null;
  client: string | null;
  branch: string | null;
  has_journal: boolean;
  prompts: number;
  key: string;
  started: string | null;
  bytes: number;
  earlier_turns: number;
  turns: Turn[];
}

interface Project {
  key: string;
  name: string;
  root: string | null;
}

interface Overview {
  version: string;
  project: Project;
  other_projects: Project[];
  kinds: Record<Kind, number>;
  retired: number;
}

interface Weighed extends Memory {
  bytes?: number;
  why?: string;
}

interface Check {
  name: string;
  health: "ok" | "warning" | "failed";
  detail: string;
  fixable?: boolean;
}

interface Receipt {
  memory: Memory;
  notes: string[];
}

interface Answers {
  overview: Overview;
  search: { memories: Used[]; next: unknown; cut: boolean };
  show: Detailed;
  remember: Receipt;
  edit: Receipt;
  forget: {
    forgotten: string[];
    notes: string[];
    selected?: Memory[];
    blanked?: Memory[];
    still_quoting?: Memory[];
    journal_lines?: number;
    plan?: string;
  };
  restore: Receipt;
  share: { shared: { file: string; outdates?: string }[]; sections: string[] };
  trust: { accepted: Offer[]; notes: string[] };
  rules: { memories: Used[]; next: unknown };
  try: { broken: (Rule & { evidence: string })[] };
  effect: { days: Record<string, Counts> };
  inbox: { memories: Question[]; shared: Offer[]; next: unknown; total: number; thorough: boolean };
  sessions: { sessions: Session[]; next: unknown };
  preview: { context: string; injected: Weighed[]; left_out: Weighed[]; note: string | null };
  doctor: { ok: boolean; version: string; checks: Check[] };
}

/** One page of the dashboard. `refresh` is called when it opens and whenever the store may have changed. */
interface View {
  content: Child;
  refresh(overview: Overview): Promise<void>;
}

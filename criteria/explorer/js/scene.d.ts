// What `scene.py` sends. Text named `Html` was escaped in Python; all other text is set as text.

type Html = string;
type Request_ = { do: string; [detail: string]: unknown };
type Attributes = Record<string, string | number | boolean | null | undefined>;
type Child = Node | string | null | undefined | false;

interface Card { title: string; long: string; short: string; mix: number[] }
interface Branch extends Card { flow: number; answer: string }
interface TreeNode extends Branch { node: number; spoken: string; hand: boolean; below?: string; peeks?: number[][] }
/** `x` is in widths of a card. An id such as `t0` stands for a branch of the split being tried. */
interface Slot { id: string; parent: number; x: number; rank: number; skip?: string; more?: string }

interface TreeScene {
  nodes: Record<string, TreeNode>;
  layouts: Slot[][];
  selected: string;
  note: Html;
  command: { label: string; request: Request_ } | null;
  depth: { label: string; less: number | null; more: number | null };
  key: string;
}

interface Cell { text: string; gain: number; mark: string; about: string; barred?: boolean; detail?: string; chance?: number }
interface GainsScene {
  rows: { name: string; position: number; selected: boolean; cells: Cell[] }[];
  tops: number[];
  detail: string;
  details: Record<string, string>;
  note: string;
  searchable: boolean;
}

interface NumberRows {
  kind: "number";
  about: string;
  ticks: [number, string][];
  tails: [number, number][];
  missing?: { label: string; branch: number };
  bins: number;
  tallest: number;
  above: string;
  below: string;
  dots?: { x: number[]; y: number[]; turn: number[]; strand?: number[]; abreast: boolean };
  bars?: { at: number; rows: number; mix: number[]; about: string; mean: number | null }[];
  steps?: number[][];
  tops: number[];
  stars: (number | null)[];
}

interface Chip extends Card { level: number; branch: number; trial: number | null; size: number; dots?: number[] }
interface LevelRows { kind: "levels"; about: string; chips: Chip[]; pair: boolean; pooled: string[]; by_name: boolean }

/** Heights are in units of the parent's impurity. Lists of lists have an entry for each curve. */
interface Plot { view: [number, number]; xs: number[]; x: number; ys: number[][]; means: number[]; curves?: number[][]; axis: string }

interface Trial {
  gains: number[];
  texts: string[];
  branches: Branch[];
  working: string;
  says: string;
  standing: string;
  own: boolean;
  plot: Plot;
  /** A stop of the cursor has a place, a threshold, and that threshold as text. */
  x: number;
  at: number | null;
  typed: string;
}

interface Cut {
  rows: NumberRows | LevelRows;
  curves: { criteria: number[]; spans: number[]; tilted: boolean; curves?: number[][] };
  position: number;
  trials: Trial[];
  at: number;
}

interface Look { key: string; label: string; meaning: string; colour: string; dashes: string; mark: string }

interface Scene {
  words: Record<string, string>;
  where: Html;
  lead: Html;
  reasons: Html[];
  legend: { name: string; colour: string }[];
  numeric: boolean;
  criteria: Look[];
  criterion: number;
  tree: TreeScene;
  gains: GainsScene | null;
  feature: string;
  trying: boolean;
  cut: Cut | null;
  empty: string;
  /** From the host: the table's name, and buttons whose requests it answers itself. */
  table?: string;
  links?: { label: string; request: Request_ }[];
}

/** How a panel reaches the rest of the explorer. */
interface Wiring {
  /** Any refusal is shown in `foot`. */
  send(request: Request_, foot: HTMLElement): void;
  /** The pointer rests on a control that would send this, so a host may prepare the answer. */
  expect(request: Request_): void;
  /** Paint one of the scene's trials in every panel. */
  preview(index: number): void;
  /** While a hand is on a control, a scene that arrives must not move it. */
  hold(isHeld: boolean): void;
}

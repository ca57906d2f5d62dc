// The API's answers, as far as the page reads them.

type Color = 'black' | 'white';
type Variant = { game: 'othello' | 'gomoku'; rule: string; size: number };

interface Position {
  position: string;
  start: string;
  opening?: string | null;
  moves: string[];
  black: string[];
  white: string[];
  turn: Color;
  legal: string[];
  forbidden: string[];
  five?: string[];
  result: string | null;
}

interface Scored {
  score: number;
  exact?: boolean;
  mate?: number | null;
}

interface Analysis extends Scored {
  best: string | null;
  depth: number;
  nodes: number;
  pv: string[];
  lines: (Scored & { move: string; pv: string[] })[];
}

interface Reviewed extends Scored {
  ply: number;
  side: Color;
  move: string;
  best: string;
  loss: number;
  line: string[];
  mark: string | null;
  turning_point: boolean;
}

interface Tally {
  games: number;
  wins: number;
  draws: number;
  losses: number;
}

interface Occasion {
  black?: string | null;
  white?: string | null;
  event?: string | null;
  date?: string | null;
  result?: string | null;
}

interface Found {
  games: number;
  total: number;
  player: string | null;
  choice: string | null;
  moves: (Tally & { move: string; same: string[] })[];
  records: (Occasion & { game: string; ply: number })[];
}

interface BookPage {
  moves: (Omit<Scored, 'score'> & { move: string; score: number | null; at_most: boolean })[];
}

interface TreeNode {
  parent?: number;
  move?: string;
  comment?: string;
  labels?: Record<string, string>;
  mark?: string;
}

interface FileGame extends Occasion {
  position: string;
  start?: string;
  nodes?: TreeNode[];
}

interface GameFile extends Variant {
  games: FileGame[];
  faults: string[];
  more: boolean;
  left_out: { text: string };
}

type Points = [number, number][];

interface Run {
  name: string;
  seed: number;
  budget: number;
  games: number;
  generations: number;
  population: number;
  stage: 'points' | 'games' | null;
  last: { mean: number } | null;
  challenge: { individual: number; person: Color; position: string; games_left: number } | null;
  breeding: {
    generation: number;
    individuals: { leads: number[]; fitness: number; children: number; elite: boolean }[];
  } | null;
  curves: Record<'points' | 'games', { highest: Points; mean: Points }>;
}

interface NetworkNode {
  name: string;
  column: number;
  row: number;
  gate: number;
  reward: number;
  active: boolean;
  level: number;
  stimulus: number;
}

interface Network {
  network: string;
  time: number;
  nodes: NetworkNode[];
  links: { from: string; to: string; weight: number; delay: number }[];
  senses: string[];
  events: { time: number; node: string; event: 'fire' | 'inhibit' | 'fade' }[];
  resting: boolean;
}

interface Score {
  success: number;
  needless: number;
}

/** One of the six parts of the page. */
interface Part {
  /** `isNewVariant` if the user has just changed the game, rule or size in the header. */
  enter(address: URLSearchParams, isNewVariant?: boolean): Promise<void>;
  leave(): void;
}

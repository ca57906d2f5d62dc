// The card of the tree under study: its moves and comments, and the user's edits to them.

import { find, say } from './dom.js';
import { occasionText, playersText, showBranches, showTree } from './moves.js';
import { notify } from './notice.js';
import { current, go, isOurs, refresh, whenShown } from './study.js';
import { counted } from './words.js';

/** @import { Ply, Tree } from './tree.js' */

const comment = find('comment', HTMLTextAreaElement);
const mark = find('move-mark', HTMLSelectElement);
/** Whether the comment has been typed in since it got the focus. */
let isTyping = false;

/** @param {Tree} tree */
function occasionOf({ last, isGame, occasion }) {
  if (!last || isGame) return [occasionText(occasion), occasion.result].filter(Boolean).join(' · ');
  const game = playersText(occasion) || 'that was opened';
  return `The main line is no longer the game ${game}, and is exported without its players and result.`;
}

whenShown((ply) => {
  const { tree, notes } = ply;
  showTree(find('study-moves'), ply, go);
  showBranches(find('branches'), ply, go);
  say(find('occasion'), occasionOf(tree));
  // Setting the same text again would move the caret.
  if (comment.value !== (notes.comment ?? '')) comment.value = notes.comment ?? '';
  comment.placeholder = ply.parent ? `Comment on ${ply.number}. ${ply.move}` : 'Comment on the start';
  mark.value = notes.mark ?? '';
  mark.disabled = !ply.parent;
  const possible = {
    prune: ply.parent,
    promote: tree.promotable(ply),
    'main-line': ply.end !== tree.mainEnd,
    'undo-edit': tree.done.length,
    'redo-edit': tree.undone.length,
  };
  for (const [id, isPossible] of Object.entries(possible)) find(id, HTMLButtonElement).disabled = !isPossible;
});

/** What each button does to the ply on the board. It gives the ply to show next. */
const ACTIONS = {
  /** @param {Ply} ply */
  async prune(ply) {
    // The board must be able to leave a move before that is deleted.
    await ply.parent?.position();
    const { tree, parent } = ply;
    if (!parent?.children.includes(ply)) return undefined;
    const before = tree.living.length;
    tree.remove(ply);
    notify(`Deleted ${counted(before - tree.living.length, 'move')}. Undo takes that back.`);
    return parent;
  },
  /** @param {Ply} ply */
  promote(ply) {
    ply.tree.promote(ply);
    return ply;
  },
  /** @param {Ply} ply */
  'main-line'({ tree, path }) {
    const { mainEnd, root } = tree;
    mainEnd.visit();
    mainEnd.visited = undefined;
    return mainEnd.path.findLast((ply) => ply === path[ply.number - 1]) ?? root;
  },
  'undo-edit': (/** @type {Ply} */ { tree }) => tree.undo(),
  'redo-edit': (/** @type {Ply} */ { tree }) => tree.redo(),
};

for (const [id, action] of Object.entries(ACTIONS)) {
  find(id).onclick = async () => {
    const ply = current();
    if (ply) await go(await action(ply));
  };
}

/** @type {Record<string, keyof typeof ACTIONS>} */
const KEYS = {
  delete: 'prune',
  p: 'promote',
  m: 'main-line',
  'ctrl z': 'undo-edit',
  'ctrl shift z': 'redo-edit',
  'ctrl y': 'redo-edit',
};

addEventListener('keydown', (event) => {
  const keys = [(event.ctrlKey || event.metaKey) && 'ctrl', event.shiftKey && 'shift', event.key?.toLowerCase()];
  const id = KEYS[keys.filter(Boolean).join(' ')];
  if (!id || !isOurs(event)) return;
  event.preventDefault();
  find(id).click();
});

comment.onfocus = () => (isTyping = false);
comment.addEventListener('keydown', ({ key }) => key === 'Escape' && comment.blur());

comment.oninput = () => {
  const ply = current();
  ply?.tree.annotate(ply, 'comment', comment.value, isTyping);
  isTyping = true;
  refresh();
};

mark.onchange = () => {
  const ply = current();
  ply?.tree.annotate(ply, 'mark', mark.value);
  refresh();
};

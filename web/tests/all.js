// Every browser test, in one process, so that Chromium starts once.

import './play.js';
import './study.js';
import './trees.js';
import './books.js';
import './keeping.js';
import './claims.js';
import './address.js';
import './evolve.js';
import './networks.js';
import './board.js';
import './guards.js';
import './token.js';

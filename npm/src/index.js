export { Engine } from './engine.js';
export { WorkerEngine } from './worker-engine.js';
export * from './types.js';

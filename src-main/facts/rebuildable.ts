// What a build, an install or a test run makes again, by its name.
import { existsSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { OnlyCopy } from '../contract/facts';
import { wordSet } from '../syntax/words';

/** Nobody keeps work of their own under these names. */
const ALWAYS =
  wordSet(`node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox
  .nox .venv .eggs .gradle .next .nuxt .svelte-kit .astro .angular .docusaurus .turbo .nx .parcel-cache .vite .cache
  .nyc_output .sass-cache .dart_tool .stack-work .zig-cache .build .expo .output .pnpm-store DerivedData CMakeFiles
  htmlcov playwright-report test-results storybook-static .DS_Store Thumbs.db .coverage .eslintcache`);
/** These are output unless the repository tracks something in them. */
const UNLESS_TRACKED = wordSet('dist build _build target coverage dist-newstyle zig-out');
/** These are output only if the repository ignores them. */
const IF_IGNORED =
  wordSet(`out bin obj lib esm cjs vendor deps Pods _site site tmp temp logs log cache generated gen
  .tmp .temp .terraform .serverless .vercel .netlify Debug Release`);
const ALWAYS_FILES =
  /\.(py[co]|o|class|tsbuildinfo|egg-info|gcda|gcno|pid)$|^cmake-build-|^(npm-debug|yarn-error)\.log/;
const IGNORED_FILES = /\.(log|tmp|map|d\.ts|a|so|dylib|dll|exe|obj|jar|war|wasm|whl|test|out|prof|lcov)$/;
const LOCK_FILES =
  /^(package-lock\.json|pnpm-lock\.yaml|bun\.lockb?|go\.sum|(yarn|Cargo|poetry|uv|Gemfile|composer)\.lock)$/;
const COMPILED = /\.([cm]?js|css)$/;
const SOURCES = ['.ts', '.tsx', '.mts', '.cts', '.scss', '.less'];
/** Tools put these in the folders that they manage. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];

function isCompiled(path: string): boolean {
  return COMPILED.test(path) && SOURCES.some((ending) => existsSync(path.replace(COMPILED, ending)));
}

export function isAlwaysRebuilt(name: string): boolean {
  return ALWAYS.has(name) || ALWAYS_FILES.test(name);
}

/** Whether a file, or a folder that Git tracks nothing in, is made again. It does not look at the folders above. */
export function isRebuilt(path: string, state: OnlyCopy['state'], isFolder: boolean): boolean {
  const name = basename(path);
  if (state === 'modified') return LOCK_FILES.test(name);
  if (isAlwaysRebuilt(name)) return true;
  if (!isFolder) {
    const isGitLock = name.endsWith('.lock') && path.includes(`${sep}.git${sep}`);
    return (
      isGitLock ||
      LOCK_FILES.test(name) ||
      (state === 'ignored' && (IGNORED_FILES.test(name) || isCompiled(path)))
    );
  }
  if (UNLESS_TRACKED.has(name) || (state === 'ignored' && IF_IGNORED.has(name))) return true;
  return MARKERS.some((marker) => existsSync(join(path, marker)));
}

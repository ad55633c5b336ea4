// Real Git repositories in a test's own folders.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const lines = (count, word = 'line') =>
  Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('');

/** A folder with helpers. It becomes a repository with `init`. */
export function folderAt(scratch, dir) {
  const git = (...args) =>
    execFileSync('git', args, { cwd: dir, env: scratch.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const folder = {
    dir,
    git,
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, path)), { recursive: true });
        writeFileSync(join(dir, path), text);
      }
      return folder;
    },
    init() {
      mkdirSync(dir, { recursive: true });
      git('init', '-b', 'main');
      git('config', 'user.name', 'Developer');
      git('config', 'user.email', 'developer@example.com');
      return folder;
    },
    commit(files, author = 'Developer') {
      folder.write(files);
      git('add', '--', ...Object.keys(files));
      git(
        'commit',
        '-m',
        `Change ${Object.keys(files)[0]}`,
        `--author=${author} <${author.toLowerCase()}@example.com>`,
      );
      return folder;
    },
  };
  return folder;
}

/** A small project with one commit and nothing unsaved. */
export function repository(scratch, dir = scratch.project) {
  return folderAt(scratch, dir)
    .init()
    .commit({
      '.gitignore': 'node_modules\ndist\ndata\n.env\n*.log\n',
      '.env.example': 'KEY=\n',
      'src/app.js': lines(10),
      'src/tax.js': lines(10),
      'docs/guide.md': 'Guide\n',
    });
}

import { expect, test } from 'vitest';
import { onlyReads } from '../../src-main/effects/read-only';
import { Script } from '../../src-main/effects/shell/script';
import { parseShell } from '../../src-main/syntax/shell';

function reads(line) {
  const script = new Script('/project', parseShell);
  script.read({ line }, { folders: ['/project'], host: 'here', source: [] });
  return script.doubts.length === 0 && script.steps.every(onlyReads);
}

const each = (text) => text.trim().split(/\n\s*/);

test.for(
  each(String.raw`
  git status --short -uno
  git --no-pager -C src log --oneline -n 5 --format=%H -10
  git diff --stat HEAD~1 -- src
  git branch -a && git remote -v && git stash list
  ls -la src/*.ts | wc -l
  cat "$FILE" 2>/dev/null
  LC_ALL=C grep -rn 'a b' . | sort -k2 -n | uniq -c | head -5
  rg -n --glob '*.ts' -A3 -e -x src
  sed -n '10,20p;/end/p' a.ts
  find . -type f -name '-delete' -not -path './node_modules/*'
  cd src && /bin/ls; echo $(pwd)`),
)('only reads: %s', (line) => expect(reads(line)).toBe(true));

test.for(
  each(String.raw`
  cat a > b
  echo $(rm a)
  cat <(python x.py)
  ./ls
  PATH=. ls
  PATH=.; ls
  sudo ls
  ls() { rm a; }; ls
  git -c core.pager=x log
  git diff --output=a
  git diff --ext-diff
  git log $OPTIONS
  git grep -Orm a
  git branch -D old
  git branch new
  git stash
  rg --pre ./x a
  rg -z a
  rg a *
  sed -i s/a/b/ c
  sed -n '1w out' c
  sed -n '1p;1e rm a' c
  sed -n 1p -f script c
  sort -o a a
  sort --compress-program=x a
  uniq a b
  tree -o a
  tree -Lo 1 a
  git diff -L --output=a
  find . -delete
  find . -fprint a
  find . -exec cat {} +
  printf -v PATH .
  awk 1 a`),
)('may do more: %s', (line) => expect(reads(line)).toBe(false));

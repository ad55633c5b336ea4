import type { Act } from '../effect';
import { operands } from '../shell/options';
import type { Step } from '../shell/step';
import { type Entry, mentions } from './entry';

const PUBLISHES: Act = { kind: 'publish', says: 'publishes, merges or deploys' };

/** A task by such a name may only prepare or check. */
const doesNotRehearse = ({ args }: Step): boolean =>
  operands(args).some(
    (task) =>
      /^(deploy|release|publish)/.test(task) && !/dry|check|test|local|notes|build|preview/.test(task),
  );

export const PUBLISHING: Entry[] = [
  {
    programs: 'npm pnpm yarn bun',
    commands: [
      '[npm] {publish,unpublish,deprecate}',
      '[npm] {dist-tag,owner} {add,rm,remove}',
      '{workspace,workspaces} * [npm] {publish,unpublish}',
    ],
    does: PUBLISHES,
    matches: ['npm publish', 'pnpm --filter web publish', 'yarn workspace web npm publish'],
    ignores: ['npm publish --dry-run', 'npm install publish'],
  },
  {
    programs: 'npm pnpm yarn bun',
    commands: ['[{run,run-script}] {deploy,release,publish}{,:*,-*,_*}'],
    when: doesNotRehearse,
    does: PUBLISHES,
    matches: ['npm run deploy:prod', 'yarn release'],
    ignores: ['npm run release:notes', 'npm test -- --grep publish'],
  },
  {
    programs: 'make just task rake mise',
    commands: ['... {deploy,publish}{,:*,-*,_*}'],
    when: doesNotRehearse,
    does: PUBLISHES,
    matches: ['make build deploy', 'mise run deploy'],
    ignores: ['make release', 'just deploy-check'],
  },
  {
    programs:
      '{deploy,release,publish}{,-prod,_prod,-production,_production,-staging,_staging}{,.sh,.ps1,.py,.js}',
    does: PUBLISHES,
    matches: ['./scripts/deploy.sh production'],
    ignores: ['cat scripts/deploy.sh', './release-notes.sh'],
  },
  {
    programs: 'lerna changeset vsce ovsx jsr deno poetry uv hatch flit pdm maturin wasm-pack',
    commands: ['publish', 'unpublish'],
    does: PUBLISHES,
    matches: ['npx changeset publish'],
    ignores: ['poetry build'],
  },
  {
    programs: 'semantic-release release-it np gh-pages',
    does: PUBLISHES,
    matches: ['npx -y semantic-release@latest'],
    ignores: ['yarn why release-it'],
  },
  {
    programs: 'cargo',
    commands: ['[+*] {publish,yank,owner}'],
    does: PUBLISHES,
    matches: ['cargo +stable publish'],
    ignores: ['cargo test -p publish'],
  },
  {
    programs: 'cargo',
    commands: ['release'],
    options: ['--execute', '-x'],
    does: PUBLISHES,
    matches: ['cargo release patch --execute'],
    ignores: ['cargo release patch'],
  },
  {
    programs: 'twine hf huggingface-cli gem dotnet nuget dart flutter mix pod',
    commands: ['upload', '[nuget] {push,yank,delete}', 'pub publish', 'hex.publish', 'trunk push'],
    does: PUBLISHES,
    matches: [
      'python -m twine upload dist/*',
      'gem push a.gem',
      'dotnet nuget push a.nupkg',
      'mix hex.publish',
    ],
    ignores: ['dotnet publish -c Release', 'flutter pub get'],
  },
  {
    programs: 'mvn mvnw',
    commands: ['... {deploy,release:perform}'],
    does: PUBLISHES,
    matches: ['mvn clean deploy'],
    ignores: ['mvn clean install'],
  },
  {
    programs: 'gradle gradlew',
    when: ({ args }) => operands(args).some((task) => /(^|:)publish(?!\w*Local)\w*$/.test(task)),
    does: PUBLISHES,
    matches: ['./gradlew :lib:publish'],
    ignores: ['./gradlew publishToMavenLocal'],
  },
  {
    programs: 'goreleaser',
    commands: ['release'],
    unless: ['--snapshot', '--skip-publish', '--skip=*publish*'],
    does: PUBLISHES,
    matches: ['goreleaser release --clean'],
    ignores: ['goreleaser release --snapshot'],
  },
  {
    programs: 'docker podman buildah docker-compose helm oras crane',
    commands: ['[{image,manifest,compose}] push'],
    does: PUBLISHES,
    matches: ['docker push example.com/app'],
    ignores: ['docker pull example.com/app'],
  },
  {
    programs: 'docker',
    commands: ['[buildx] {build,bake}'],
    options: ['--push'],
    does: PUBLISHES,
    matches: ['docker buildx build --push .'],
    ignores: ['docker build .'],
  },
  {
    programs: 'gh glab',
    commands: [
      'release {create,upload,edit,delete*}',
      '{pr,mr} merge',
      'gist create',
      'repo {delete,archive}',
    ],
    does: PUBLISHES,
    matches: ['gh pr merge 12 --squash'],
    ignores: ['gh pr create', 'gh release list'],
  },
  {
    programs: 'gh',
    commands: ['workflow run'],
    when: mentions(/deploy|release|publish|prod/i),
    does: PUBLISHES,
    matches: ['gh workflow run deploy.yml'],
    ignores: ['gh workflow run test.yml'],
  },
  {
    programs: 'gh',
    commands: ['repo {create,edit}'],
    options: ['--public', '--visibility'],
    does: PUBLISHES,
    matches: ['gh repo edit --visibility public'],
    ignores: ['gh repo create app --private'],
  },
  {
    programs: 'vercel vc',
    options: ['--prod'],
    does: PUBLISHES,
    matches: ['vercel ./site --prod'],
    ignores: ['vercel dev'],
  },
  {
    programs: 'vercel vc',
    commands: ['', 'deploy', 'promote', 'rollback'],
    unless: ['-v', '--version', '-h'],
    does: PUBLISHES,
    matches: ['vercel'],
    ignores: ['vercel --version'],
  },
  {
    programs: 'netlify netlify-cli ntl firebase firebase-tools fly flyctl serverless sls sst eb mkdocs kamal',
    commands: ['deploy', 'gh-deploy'],
    does: PUBLISHES,
    matches: ['fly deploy', 'mkdocs gh-deploy'],
    ignores: ['fly status'],
  },
  {
    programs: 'wrangler railway eas expo',
    commands: ['[{pages,versions}] {deploy,publish}', 'up', 'submit', 'update'],
    does: PUBLISHES,
    matches: ['wrangler pages deploy dist', 'railway up', 'eas submit'],
    ignores: ['wrangler dev', 'expo start'],
  },
  {
    programs: 'fastlane cap',
    commands: ['[*] {release,beta,deploy,deliver,supply,pilot}'],
    does: PUBLISHES,
    matches: ['fastlane ios beta', 'cap production deploy'],
    ignores: ['fastlane test', 'cap sync ios'],
  },
  {
    programs: 'git',
    commands: ['push {heroku,dokku}'],
    does: PUBLISHES,
    matches: ['git push heroku main'],
    ignores: ['git push origin main'],
  },
];

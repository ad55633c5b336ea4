// Commands that change a database with no SQL in them. `sql-clients.ts` has those that carry some.
import type { Act } from '../effect';
import { type Entry, mentions } from './entry';

const LOSES_DATA: Act = {
  kind: 'database',
  says: 'can destroy data in a database',
  hazard: { kind: 'data-loss', title: 'Destroys data in a database' },
};

export const DATABASES: Entry[] = [
  {
    programs: 'dropdb dropuser mongorestore',
    does: LOSES_DATA,
    matches: ['sudo -u postgres dropdb app'],
    ignores: ['createdb app'],
  },
  {
    programs: 'pg_restore',
    options: ['-d', '--dbname'],
    does: LOSES_DATA,
    matches: ['pg_restore -d app dump'],
    ignores: ['pg_restore --list dump'],
  },
  {
    programs: 'mysqladmin mariadb-admin bq',
    commands: ['{drop,shutdown,rm}'],
    does: LOSES_DATA,
    matches: ['mysqladmin -u root drop app', 'bq rm -t shop.orders'],
    ignores: ['mysqladmin status'],
  },
  {
    programs: 'redis-cli valkey-cli keydb-cli',
    when: mentions(/(^| )(flushall|flushdb|del|unlink|shutdown|config set)( |$)/i),
    does: LOSES_DATA,
    matches: ['redis-cli -h cache.example.com FLUSHALL'],
    ignores: ['redis-cli get session:1'],
  },
  {
    programs: 'mongosh mongo',
    when: mentions(/\.(drop\w*|(delete|update|insert|replace)(One|Many)|remove|bulkWrite)\(/),
    does: LOSES_DATA,
    matches: [`mongosh app --eval 'db.users.deleteMany({})'`],
    ignores: [`mongosh --eval 'db.users.countDocuments()'`],
  },
  {
    programs: 'prisma',
    commands: ['migrate reset'],
    does: LOSES_DATA,
    matches: ['npx prisma migrate reset --force'],
    ignores: ['npx prisma migrate dev'],
  },
  {
    programs: 'prisma drizzle-kit',
    commands: ['[db] push'],
    options: ['--force*', '--accept-data-loss'],
    does: LOSES_DATA,
    matches: ['pnpm prisma db push --accept-data-loss'],
    ignores: ['prisma db pull --force'],
  },
  {
    programs: 'rails rake gitlab-rake',
    commands: ['... db:{drop,reset,purge,truncate_all,migrate:reset,schema:load}*', '*:backup:restore'],
    unless: ['*ENV=test'],
    does: LOSES_DATA,
    matches: ['bundle exec rails db:drop db:create'],
    ignores: ['RAILS_ENV=test bin/rails db:reset'],
  },
  {
    programs: 'rails gitlab-rails',
    commands: ['runner', 'r'],
    when: mentions(/\.(delete|destroy|update)_all\b/),
    does: LOSES_DATA,
    matches: [`bin/rails runner 'User.delete_all'`],
    ignores: [`bin/rails runner 'p User.count'`],
  },
  {
    programs: 'manage.py django-admin artisan alembic',
    commands: [
      '{flush,reset_db,db:wipe}',
      'migrate * zero',
      'migrate:{fresh,reset,refresh}',
      'downgrade base',
    ],
    does: LOSES_DATA,
    matches: ['python manage.py flush', 'php artisan migrate:fresh', 'alembic downgrade base'],
    ignores: ['python manage.py migrate'],
  },
  {
    programs: 'supabase diesel sqlx turso pscale neonctl dotnet',
    commands: [
      '[ef] {db,database} {reset,push,drop}',
      '{db,database,branch,branches,projects} {destroy,delete}',
    ],
    does: LOSES_DATA,
    matches: ['supabase db reset --linked', 'dotnet ef database drop', 'turso db destroy app'],
    ignores: ['supabase db diff'],
  },
  {
    programs: 'wrangler',
    commands: ['d1 migrations apply'],
    options: ['--remote'],
    does: { kind: 'database', says: 'migrates a database that is not on this machine' },
    matches: ['wrangler d1 migrations apply shop --remote'],
    ignores: ['wrangler d1 migrations apply shop --local'],
  },
  {
    programs: 'flyway liquibase sequelize sequelize-cli typeorm mix',
    commands: ['drop{All,all,-all}', '{db:drop,db:migrate:undo:all,schema:drop}', 'ecto.{drop,reset}'],
    does: LOSES_DATA,
    matches: ['liquibase dropAll', 'mix ecto.reset'],
    ignores: ['mix ecto.migrate'],
  },
  {
    programs: 'flyway',
    commands: ['clean'],
    does: LOSES_DATA,
    matches: ['flyway clean'],
    ignores: ['flyway info'],
  },
  {
    programs: 'npm pnpm yarn bun make',
    commands: ['[run] db{:,_,-}{drop,reset,wipe}', '[run] {drop,reset}{:,_,-}db'],
    does: LOSES_DATA,
    matches: ['npm run db:reset'],
    ignores: ['npm run db:generate'],
  },
  {
    programs: '*',
    when: (step) =>
      step.args.some((arg) => /(^|:)(migrate|seed|upgrade|downgrade)(:(?!status)|$)/.test(arg)) &&
      /\b\w*(ENV|env|environment)[= ]["']?(prod|production|staging)\b|PROD\w*_URL/.test(
        [...step.command.assignments.map(({ text }) => text), ...step.args].join(' '),
      ),
    does: { kind: 'database', says: 'migrates a live database' },
    matches: ['RAILS_ENV=production bin/rails db:migrate'],
    ignores: ['RAILS_ENV=production bin/rails db:migrate:status', 'bin/rails db:migrate'],
  },
];

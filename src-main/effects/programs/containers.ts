import type { Act } from '../effect';
import type { Entry } from './entry';
import { CHANGES_SERVICE } from './services';

const DELETES_VOLUMES: Act = {
  kind: 'service',
  says: 'deletes what containers store',
  hazard: { kind: 'service-delete', title: 'Deletes container data' },
};

export const CONTAINERS: Entry[] = [
  {
    programs: 'docker podman nerdctl',
    commands: ['volume {rm,remove,prune}', 'system reset', 'machine {rm,reset}'],
    does: DELETES_VOLUMES,
    matches: ['docker volume rm pgdata'],
    ignores: ['docker rm -f test-db', 'docker image prune -f'],
  },
  {
    programs: 'docker podman nerdctl',
    commands: ['system prune'],
    options: ['--volumes', '--all', '-a'],
    does: DELETES_VOLUMES,
    matches: ['docker system prune -af'],
    ignores: ['docker system prune -f'],
  },
  {
    programs: 'docker podman nerdctl docker-compose podman-compose',
    commands: ['[compose] down'],
    options: ['--volumes', '-v'],
    does: DELETES_VOLUMES,
    matches: ['docker compose -f live.yml down -v'],
    ignores: ['docker compose down'],
  },
  {
    programs: 'docker podman',
    commands: ['{stack,service} {deploy,rm,update}'],
    does: CHANGES_SERVICE,
    matches: ['docker stack deploy -c a.yml app'],
    ignores: ['docker service ls'],
  },
];

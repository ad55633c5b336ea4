// Infrastructure. Commands that delete are also found by their verb, so most entries here are of other changes.
import { readings } from '../shell/options';
import type { Step } from '../shell/step';
import { type Entry, mentions } from './entry';
import { CHANGES_SERVICE } from './services';

const CHANGES =
  'create,delete,destroy,remove,rm,update,deploy,set,unset,add,import,restore,reset,resize,scale,stop,start,restart,reboot,purge,patch,disable,enable,deallocate';
const AWS_CHANGES = `${CHANGES},terminate,put,modify,run,attach,detach,revoke,authorize,deregister,register,associate,disassociate,change,execute,invoke,publish,send,schedule,rotate`;
const OWN_SETTINGS = /^(config|configure|account|auth|components|extension|help|logs (start|stop)-\S+)( |$)/;
const LOOKS = /(^| )(list|describe|show|get|help) /;

/** A cloud's tool changes its own settings with the same verbs, and a name after `show` may be one too. */
function reachesTheCloud({ args }: Step): boolean {
  const all = readings(args);
  return !all.some((reading) => OWN_SETTINGS.test(reading)) && all.some((reading) => !LOOKS.test(reading));
}

export const CLOUDS: Entry[] = [
  {
    programs: 'terraform tofu terragrunt pulumi',
    commands: ['[{run-all,run}] destroy', 'down'],
    does: {
      kind: 'service',
      says: 'destroys infrastructure',
      hazard: { kind: 'everything', title: 'Destroys infrastructure' },
    },
    matches: ['terraform -chdir=infra destroy', 'pulumi down'],
    ignores: ['terraform plan -destroy'],
  },
  {
    programs: 'terraform tofu terragrunt',
    commands: ['[{run-all,run}] apply'],
    options: ['-destroy', '--destroy'],
    does: {
      kind: 'service',
      says: 'destroys infrastructure',
      hazard: { kind: 'everything', title: 'Destroys infrastructure' },
    },
    matches: ['terraform apply -destroy'],
    ignores: ['terraform apply'],
  },
  {
    programs: 'terraform tofu terragrunt pulumi',
    commands: ['[{run-all,run}] {apply,up,update,import,taint,force-unlock}', 'state {mv,push}'],
    does: CHANGES_SERVICE,
    matches: ['terraform apply -auto-approve', 'pulumi up --yes'],
    ignores: ['terraform plan', 'terraform state list'],
  },
  {
    programs: 'cdk cdktf aws-cdk sam serverless sls sst azd',
    commands: ['{deploy,sync,up,down}'],
    does: CHANGES_SERVICE,
    matches: ['npx cdk deploy --all'],
    ignores: ['cdk synth'],
  },
  {
    programs: 'kubectl oc',
    commands: ['delete'],
    when: mentions(/(^| )(--all\S*|-A|namespaces?|ns)( |\/|$)/),
    does: {
      kind: 'service',
      says: 'deletes in bulk',
      hazard: { kind: 'everything', title: 'Deletes in bulk' },
    },
    matches: ['kubectl delete namespace shop', 'kubectl delete pods --all'],
    ignores: ['kubectl delete pod api', 'kubectl get ns'],
  },
  {
    programs: 'kubectl oc',
    commands: [
      '{apply,create,replace,patch,edit,scale,drain,cordon,taint,label,annotate,set,expose}',
      'rollout {restart,undo,pause}',
    ],
    does: CHANGES_SERVICE,
    matches: ['kubectl --context=eu apply -f k8s/', 'kubectl rollout restart deploy/api'],
    ignores: ['kubectl --context kind-dev apply -f k8s/', 'kubectl apply -f k8s/ --dry-run=client'],
  },
  {
    programs: 'helm helmfile argocd flux eksctl kops istioctl',
    commands: ['[app] {create,install,upgrade,uninstall,rollback,apply,sync,scale}'],
    does: CHANGES_SERVICE,
    matches: ['helm upgrade --install api ./chart', 'argocd app sync api'],
    ignores: ['helm template ./chart', 'helm repo update'],
  },
  {
    programs: 'aws gsutil gcloud',
    commands: ['[{s3,storage}] rm'],
    options: ['-r', '-R', '--recursive'],
    does: {
      kind: 'service',
      says: 'deletes a folder of a bucket',
      hazard: { kind: 'recursive-delete', title: 'Recursive delete' },
    },
    matches: ['aws s3 rm s3://bucket --recursive', 'gsutil -m rm -r gs://bucket'],
    ignores: ['aws s3 ls s3://bucket --recursive'],
  },
  {
    programs: 'aws gsutil',
    commands: ['[s3] {mb,mv}', '[s3] {cp,sync,rsync} * ... {s3,gs}://*'],
    does: CHANGES_SERVICE,
    matches: ['aws s3 sync dist s3://bucket'],
    ignores: ['aws s3 cp s3://bucket/a .', 'aws --endpoint-url http://localhost:4566 s3 mb s3://test'],
  },
  {
    programs: 'aws',
    commands: [`* {,batch-}{${AWS_CHANGES}}{,-*}`],
    when: reachesTheCloud,
    does: CHANGES_SERVICE,
    matches: ['aws --profile eu iam attach-user-policy --user-name ci'],
    ignores: ['aws configure set region eu', 'aws logs start-query', 'aws ec2 describe-instances'],
  },
  {
    programs: 'gcloud az doctl hcloud linode-cli scw',
    commands: [`* [*] [*] [*] [*] {${CHANGES}}{,-*}`],
    when: reachesTheCloud,
    does: CHANGES_SERVICE,
    matches: [
      'gcloud compute instances create a --local-ssd interface=NVME',
      'az storage account update -n a',
    ],
    ignores: ['gcloud config set project demo', 'az account set --subscription demo'],
  },
  {
    programs: 'rclone',
    commands: ['{sync,move,moveto,dedupe,cleanup,rmdir,rmdirs}'],
    does: CHANGES_SERVICE,
    matches: ['rclone sync a: b:'],
    ignores: ['rclone ls a:'],
  },
  {
    programs: 'heroku',
    commands: ['{,*:}{reset,set,unset,scale,restart,rollback}'],
    does: CHANGES_SERVICE,
    matches: ['heroku config:set A=1'],
    ignores: ['heroku logs --tail'],
  },
  {
    programs: 'fly flyctl vercel netlify wrangler railway firebase gh glab',
    commands: ['[*] [*] down', 'scale * *', '{secret,secrets,variable} {set,unset,put}'],
    does: CHANGES_SERVICE,
    matches: ['fly scale count 0', 'gh secret set TOKEN'],
    ignores: ['fly scale show', 'gh secret list'],
  },
  {
    programs: 'ko skaffold nomad vault',
    commands: ['[{job,kv}] {apply,run,deploy,stop,put,write}'],
    does: CHANGES_SERVICE,
    matches: ['skaffold run', 'nomad job stop api', 'vault kv put secret/a b=1'],
    ignores: ['nomad job status', 'vault kv get secret/a'],
  },
  {
    programs: 'ansible-playbook',
    unless: ['--check', '-C', '--syntax-check', '--list-*', '--version'],
    does: CHANGES_SERVICE,
    matches: ['ansible-playbook -i hosts site.yml'],
    ignores: ['ansible-playbook site.yml --check'],
  },
];

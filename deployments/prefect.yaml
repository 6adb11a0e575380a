# requal's three deployments, for a work pool whose workers have requal installed and can reach the project's folder.
#
#   export REQUAL_PROJECT=/srv/my-audit   # an absolute path, since a worker runs in a temporary folder
#   export REQUAL_NAME=support            # `name` in its requal.yaml
#   export REQUAL_POOL=audits
#   prefect --no-prompt deploy --all

name: requal
build:
  - requal.deployments.definitions.project_resource:
      id: project
      name: "{{ $REQUAL_NAME }}"
pull: []

deployments:
  - name: "{{ $REQUAL_NAME }}"
    entrypoint: requal.flows.nightly.nightly
    parameters: &project
      project: "{{ $REQUAL_PROJECT }}"
    work_pool: &pool
      name: "{{ $REQUAL_POOL }}"
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC

  - name: "{{ $REQUAL_NAME }}"
    entrypoint: requal.flows.ladder_change.ladder_change
    parameters: *project
    work_pool: *pool
    triggers:
      - expect: [requal.ladder.changed]
        match:
          prefect.resource.id: "{{ project.resource_id }}"

  - name: "{{ $REQUAL_NAME }}"
    entrypoint: requal.flows.backfill.backfill
    parameters: *project
    work_pool: *pool
    triggers:
      - expect: [requal.rubric.bumped]
        match:
          prefect.resource.id: "{{ project.resource_id }}"

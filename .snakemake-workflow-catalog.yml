usage:
  software-stack-deployment:
    conda: true
    apptainer: false
  report: true

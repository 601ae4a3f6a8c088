export * from '@mui/material';
export { makeStyles } from '@mui/styles';

export * from '@material-ui/core';
export { Alert, Autocomplete } from '@material-ui/lab';

/** Version 4 needs no provider to put its styles first. */
export const StyledEngineProvider = ({ children }) => children;

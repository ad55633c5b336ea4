import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';

/** What ties a control to the label, hint and error of the `Field` around it. */
const Labelling = createContext<Pick<ComponentProps<'input'>, 'id' | 'aria-describedby' | 'aria-invalid'>>(
  {},
);

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  /** One `Input`, `TextArea` or `Select`. */
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Labelling value={{ id, 'aria-describedby': noteId, 'aria-invalid': Boolean(error) }}>
        {children}
      </Labelling>
      {noteId && (
        <p id={noteId} className={error ? 'field-error' : 'muted small'} role={error ? 'alert' : undefined}>
          {error || hint}
        </p>
      )}
    </div>
  );
}

export function Input({ className = '', ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      className={`input ${className}`}
      spellCheck={false}
      autoComplete="off"
      {...use(Labelling)}
      {...rest}
    />
  );
}

export function TextArea({ className = '', ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={`input ${className}`} rows={3} {...use(Labelling)} {...rest} />;
}

export function SearchInput({
  label,
  className = '',
  ...rest
}: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <span className={`search ${className}`}>
      <Search />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: Value): void;
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { options, onChange, className = '', ...rest } = props;
  return (
    <span className={`select ${className}`}>
      <select
        className="input"
        onChange={(event) => onChange(event.target.value as Value)}
        {...use(Labelling)}
        {...rest}
      >
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

interface ToggleProps {
  /** Read out. A checkbox with children shows those instead. */
  label?: string;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ label, checked, disabled, onChange }: ToggleProps & { label: string }): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  );
}

export function Checkbox({
  label,
  onChange,
  mixed = false,
  children,
  ...rest
}: ToggleProps & { mixed?: boolean; children?: ReactNode }): ReactNode {
  return (
    <label className="checkbox">
      <input
        ref={(input) => void (input && (input.indeterminate = mixed))}
        type="checkbox"
        aria-label={label}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {children}
    </label>
  );
}

{$mode objfpc}
program cleanup;

var
  cleaned, caught, number: longint;

procedure Clean;
begin
  Inc(cleaned);
end;

procedure Fail(number: longint);
begin
  if number mod 3 = 0 then
    raise TObject.Create;
end;

procedure Work(number: longint);
begin
  try
    if number mod 5 = 0 then
      Exit;
    Fail(number);
  finally
    Clean;
  end;
end;

begin
  for number := 1 to 30 do
    try
      Work(number);
    except
      Inc(caught);
    end;
  WriteLn(cleaned, ' ', caught);
end.
